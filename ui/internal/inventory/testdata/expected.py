"""Prints what Ansible itself reads from the inventories in ansible/.

It needs ansible-core and connects to nothing:  python3 expected.py > expected.json
"""
import json
import shlex

from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.template import Templar
from ansible.vars.hostvars import HostVars
from ansible.vars.manager import VariableManager

SOURCES = ["nested.yml", "anchors.yml", "priority.yml", "templates.yml", "quoting.ini", "vars/hosts", "folder"]
# Patterns for nested.yml.
LIMITS = [
    "all", "*", "ungrouped", "cp2", "etcd", "k8s_cluster", "cp1,w08", "cp1:w08", "cp1, gpu", "kube_*", "cp*", "w?0",
    "192.0.2.*", "!etcd", "k8s_cluster:!etcd", "!cp1,etcd", "k8s_cluster:&etcd", "&etcd,kube_control_plane,!cp3",
    "etcd[0]", "etcd[-1]", "etcd[0:1]", "etcd[1:]", "k8s_cluster[2:4]", "kube_node[3]:cp2", "~(cp|w)[01]", "~tore,spare",
    "cp1,typo",
]


def read(host, inventory, loader, manager):
    variables = manager.get_vars(host=host)
    variables["hostvars"] = HostVars(inventory, manager, loader)
    templar = Templar(loader, variables=variables)

    def first(*names):
        return next((str(templar.template(variables[n])) for n in names if variables.get(n)), "")

    words = shlex.split(first("ansible_ssh_common_args")) + shlex.split(first("ansible_ssh_extra_args"))
    return {
        "Name": host.name,
        "Address": first("ansible_ssh_host", "ansible_host") or host.name,
        "Port": int(first("ansible_ssh_port", "ansible_port") or 0),
        "User": first("ansible_ssh_user", "ansible_user"),
        "IdentityFile": first("ansible_ssh_private_key_file", "ansible_private_key_file"),
        "SSHArgs": words or None,
        "Groups": sorted(g.name for g in host.get_groups() if g.name not in ("all", "ungrouped")) or None,
    }


def rows(items):
    return ",\n".join("  " + item for item in items)


hosts, limits = [], []
for source in SOURCES:
    loader = DataLoader()
    inventory = InventoryManager(loader, ["ansible/" + source])
    manager = VariableManager(loader, inventory)
    found = [json.dumps(read(h, inventory, loader, manager)) for h in sorted(inventory.get_hosts(), key=str)]
    hosts.append('"%s": [\n%s]' % (source, rows(found)))
inventory = InventoryManager(DataLoader(), ["ansible/nested.yml"])
for limit in LIMITS:
    limits.append('"%s": %s' % (limit, json.dumps(sorted(h.name for h in inventory.get_hosts(limit)))))
print('{"Hosts": {\n%s},\n"Limits": {\n%s}}' % (",\n".join(hosts), rows(limits)))
