package cli

import (
	"reflect"
	"testing"

	"github.com/kbtui/kbtui/sshx"
	"github.com/kbtui/kbtui/ui/internal/inventory"
)

func TestLoginFlagsComeBeforeTheInventory(t *testing.T) {
	host := inventory.Host{Name: "cp1", Address: "a", Port: 2222, User: "ubuntu", IdentityFile: "listed", SSHArgs: []string{"-J", "old"}, JumpIdentityFile: "old-key"}
	for flags, want := range map[login]sshx.Target{
		{}: {Name: "cp1", Address: "a", Port: 2222, User: "ubuntu", IdentityFile: "listed", Args: []string{"-J", "old"}, JumpIdentityFile: "old-key"},
		{user: "ops", identity: "mine", jump: "new"}: {
			Name: "cp1", Address: "a", Port: 2222, User: "ops", IdentityFile: "mine", Args: []string{"-J", "new", "-i", "listed", "-J", "old"}, JumpIdentityFile: "mine",
		},
	} {
		if got := flags.target(host); !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: got %+v", flags, got)
		}
	}
}
