not: [read
