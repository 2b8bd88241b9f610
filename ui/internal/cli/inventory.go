package cli

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbtui/kbtui/ui/internal/inventory"
)

// hosts returns those of the inventory, then those on the command line that it lacks.
func (a *app) hosts(args []string) ([]inventory.Host, error) {
	var hosts []inventory.Host
	var err error
	if a.inventory != "" {
		if hosts, err = inventory.Load(a.inventory, a.stdin); err != nil {
			return nil, err
		}
	}
	if len(args) == 0 {
		return hosts, nil
	}
	named, err := inventory.FromArgs(args)
	for _, host := range named {
		if !slices.ContainsFunc(hosts, func(h inventory.Host) bool { return h.Name == host.Name }) {
			hosts = append(hosts, host)
		}
	}
	return hosts, err
}

type hostJSON struct {
	Name    string   `json:"name"`
	Address string   `json:"address"`
	Port    int      `json:"port"`
	User    string   `json:"user"`
	Role    string   `json:"role"`
	Groups  []string `json:"groups"`
}

func (a *app) inventoryCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "inventory -i INVENTORY",
		Short: "Print the hosts as they are read; connects to nothing",
		RunE: func(_ *cobra.Command, args []string) error {
			hosts, err := a.hosts(args)
			if err != nil {
				return err
			}
			if len(hosts) == 0 {
				return errors.New("no inventory: give -i FILE")
			}
			listing := struct {
				Schema int        `json:"schema"`
				Hosts  []hostJSON `json:"hosts"`
			}{Schema: 1}
			rows := [][]string{{"NAME", "ADDRESS", "PORT", "USER", "ROLE", "GROUPS"}}
			for _, h := range hosts {
				port := cmp.Or(h.Port, 22)
				listing.Hosts = append(listing.Hosts, hostJSON{h.Name, h.Address, port, h.User, string(h.Role), append([]string{}, h.Groups...)})
				rows = append(rows, []string{h.Name, h.Address, strconv.Itoa(port), h.User, string(h.Role), strings.Join(h.Groups, ",")})
			}
			return list(a, listing, rows)
		},
	}
}
