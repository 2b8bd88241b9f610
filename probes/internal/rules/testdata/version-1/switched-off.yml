id: swap-enabled
disabled: true
