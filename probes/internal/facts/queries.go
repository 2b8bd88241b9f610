package facts

import (
	"reflect"

	"github.com/kbtui/kbtui/assets"
	"github.com/kbtui/kbtui/probes/internal/yamlfile"
)

// Queries are the expressions that Go code evaluates. assets/probes/queries.yaml holds and explains them.
// The tag "gives" names the entry of kinds that an expression must have, or marks a field as plain data or as ids of facts.
type Queries struct {
	yamlfile.Header `yaml:",inline" gives:"data"`

	Hostname         string `yaml:"hostname" gives:"text"`
	HostnameOverride string `yaml:"hostnameOverride" gives:"text"`
	OwnAddresses     string `yaml:"ownAddresses" gives:"lines"`
	BootID           string `yaml:"bootID" gives:"text"`
	NodeName         string `yaml:"nodeName" gives:"text"`
	ClockOffset      string `yaml:"clockOffset" gives:"number"`
	Endpoint         string `yaml:"endpoint" gives:"text"`
	BelongsToCluster string `yaml:"belongsToCluster" gives:"bool"`
	HasJoinedBefore  string `yaml:"hasJoinedBefore" gives:"bool"`
	MachineID        string `yaml:"machineID" gives:"text"`
	ClusterID        string `yaml:"clusterID" gives:"text"`

	Distribution string `yaml:"distribution" gives:"text"`
	Runtime      string `yaml:"runtime" gives:"text"`
	Features     string `yaml:"features" gives:"lines"`

	InvolvedUnits   string   `yaml:"involvedUnits" gives:"lines"`
	KubeadmUnits    string   `yaml:"kubeadmUnits" gives:"lines"`
	Uptime          string   `yaml:"uptime" gives:"number"`
	UnchangedFor    string   `yaml:"unchangedFor" gives:"number"`
	SettingUp       string   `yaml:"settingUp" gives:"bool"`
	RuntimeStarting string   `yaml:"runtimeStarting" gives:"bool"`
	KubeletAge      string   `yaml:"kubeletAge" gives:"number"`
	Units           string   `yaml:"units" gives:"units"`
	UnitObstacles   string   `yaml:"unitObstacles" gives:"unit-details"`
	Processes       string   `yaml:"processes" gives:"processes"`
	Containers      string   `yaml:"containers" gives:"containers"`
	StaticPods      string   `yaml:"staticPods" gives:"static-pods"`
	ManifestFolder  string   `yaml:"manifestFolder" gives:"text"`
	SystemPods      []string `yaml:"systemPods" gives:"objects"`
	DaemonSets      string   `yaml:"daemonSets" gives:"objects"`
	Deployments     string   `yaml:"deployments" gives:"objects"`

	QueriedUnits string `yaml:"queriedUnits" gives:"lines"`

	MachineIDFile string `yaml:"machineIDFile" gives:"text"`
	Sysctls       string `yaml:"sysctls" gives:"numbers"`
	KubeletLaunch string `yaml:"kubeletLaunch" gives:"launch"`
	Containerd    string `yaml:"containerd" gives:"containerd"`

	Compared []string `yaml:"compared" gives:"facts"`

	ControlPlaneRoles string `yaml:"controlPlaneRoles" gives:"lines"`
	PendingNodeClaims string `yaml:"pendingNodeClaims" gives:"lines"`

	OffersAPI        string   `yaml:"offersAPI" gives:"bool"`
	APIServerAlive   string   `yaml:"apiServerAlive" gives:"bool"`
	LocalAPIAddress  string   `yaml:"localAPIAddress" gives:"text"`
	AdminKubeconfigs []string `yaml:"adminKubeconfigs" gives:"data"`
	SharesCA         string   `yaml:"sharesCA" gives:"bool"`
	SharesNode       string   `yaml:"sharesNode" gives:"bool"`
	SharesEndpoint   string   `yaml:"sharesEndpoint" gives:"bool"`

	ControlPlanes  string `yaml:"controlPlanes" gives:"lines"`
	InControlPlane string `yaml:"inControlPlane" gives:"bool"`
	KnownWorker    string `yaml:"knownWorker" gives:"bool"`
	ServesAPI      string `yaml:"servesAPI" gives:"bool"`
	HostsAPIServer string `yaml:"hostsAPIServer" gives:"bool"`
	APIServerRuns  string `yaml:"apiServerRuns" gives:"bool"`
	APIPortKnown   string `yaml:"apiPortKnown" gives:"bool"`
	OwnAPIAddress  string `yaml:"ownAPIAddress" gives:"text"`
	HostsDatastore string `yaml:"hostsDatastore" gives:"bool"`
	DatastoreRuns  string `yaml:"datastoreRuns" gives:"bool"`

	EtcdSettings  string `yaml:"etcdSettings" gives:"pairs"`
	EtcdAddresses string `yaml:"etcdAddresses" gives:"lines"`
	EtcdInstalled string `yaml:"etcdInstalled" gives:"bool"`
	EtcdAbsent    string `yaml:"etcdAbsent" gives:"bool"`
	EtcdStopped   string `yaml:"etcdStopped" gives:"bool"`
	EtcdDataDir   string `yaml:"etcdDataDir" gives:"text"`

	Services        []string `yaml:"services" gives:"objects"`
	NetworkPolicies string   `yaml:"networkPolicies" gives:"objects"`
	APISlices       string   `yaml:"apiSlices" gives:"objects"`
	APIAddresses    string   `yaml:"apiAddresses" gives:"lines"`
	DaemonSetNames  string   `yaml:"daemonSetNames" gives:"lines"`
	UpForAWhile     string   `yaml:"upForAWhile" gives:"bool"`
	DialsKubelets   string   `yaml:"dialsKubelets" gives:"bool"`
	PodNameServer   string   `yaml:"podNameServer" gives:"text"`
	ClusterDomain   string   `yaml:"clusterDomain" gives:"text"`

	Preflight PreflightQueries `yaml:"preflight" gives:"data"`

	ClusterHosts []string `yaml:"clusterHosts" gives:"lines"`
	ProviderIDs  []string `yaml:"providerIDs" gives:"lines"`
}

// PreflightQueries are those of the checks before an install or an upgrade.
type PreflightQueries struct {
	Standing      string   `yaml:"standing" gives:"text"`
	AtWork        string   `yaml:"atWork" gives:"bool"`
	Tasks         string   `yaml:"tasks" gives:"lines"`
	ClusterTasks  string   `yaml:"clusterTasks" gives:"lines"`
	Role          string   `yaml:"role" gives:"text"`
	LooksFirst    string   `yaml:"looksFirst" gives:"bool"`
	HasVIP        string   `yaml:"hasVIP" gives:"bool"`
	NodeName      string   `yaml:"nodeName" gives:"text"`
	MachineID     string   `yaml:"machineID" gives:"text"`
	ProductUUID   string   `yaml:"productUUID" gives:"text"`
	Address       string   `yaml:"address" gives:"text"`
	MAC           string   `yaml:"mac" gives:"text"`
	MTU           string   `yaml:"mtu" gives:"number"`
	Version       string   `yaml:"version" gives:"text"`
	StackedEtcd   string   `yaml:"stackedEtcd" gives:"bool"`
	Goal          string   `yaml:"goal" gives:"text"`
	Notes         []string `yaml:"notes" gives:"text"`
	Doubts        []string `yaml:"doubts" gives:"text"`
	ClusterDoubts []string `yaml:"clusterDoubts" gives:"text"`
}

// Query is the built-in Queries, and is never changed. Load fails if they are invalid.
var Query, queryFile, errQueries = func() (q Queries, file yamlfile.File, err error) {
	file, err = yamlfile.Read(assets.FS, "probes/queries.yaml", &q)
	return q, file, err
}()

// expressions yields each expression with its field. One that the file lacks is "".
func (q Queries) expressions(yield func(reflect.StructField, string) bool) {
	for _, group := range []reflect.Value{reflect.ValueOf(q), reflect.ValueOf(q.Preflight)} {
		for field, value := range group.Fields() {
			list, _ := value.Interface().([]string)
			if len(list) == 0 {
				text, _ := value.Interface().(string)
				list = []string{text}
			}
			for _, expression := range list {
				if field.Tag.Get("gives") != "data" && !yield(field, expression) {
					return
				}
			}
		}
	}
}

// checkQueries refuses a query that is missing, or names no fact. Compiling would slow the start, so a test checks the types.
func (c *Catalogue) checkQueries(q Queries) error {
	for field, expression := range q.expressions {
		key := field.Tag.Get("yaml")
		if expression == "" {
			return queryFile.Errorf(key, "%s is missing", key)
		}
		for _, id := range factID.FindAllString(expression, -1) {
			if _, declared := c.numbers[id]; !declared {
				return queryFile.Errorf(key, "%s reads %s, which is no fact", key, id)
			}
		}
	}
	return nil
}
