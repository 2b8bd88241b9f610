package logs

import "strings"

// PodSource names the container that wrote the log at path, as
// "pod/NAMESPACE/POD/CONTAINER", and gives the container's name as its program.
// It knows the kubelet's two layouts: NAMESPACE_POD_UID/CONTAINER/0.log, and
// POD_NAMESPACE_CONTAINER-ID.log; either may end in a rotation suffix.
func PodSource(path string) (name, program string, ok bool) {
	parts := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
	stem, ok := logStem(parts[len(parts)-1])
	if !ok {
		return "", "", false
	}
	var namespace, pod string
	if len(parts) >= 3 && skipDigits(stem, 0) == len(stem) {
		if f := strings.Split(parts[len(parts)-3], "_"); len(f) == 3 {
			namespace, pod, program = f[0], f[1], parts[len(parts)-2]
		}
	} else if f := strings.Split(stem, "_"); len(f) == 3 {
		const shortestID = 12
		dash := strings.LastIndexByte(f[2], '-')
		if id := f[2][dash+1:]; dash > 0 && len(id) >= shortestID && strings.Trim(id, "0123456789abcdef") == "" {
			namespace, pod, program = f[1], f[0], f[2][:dash]
		}
	}
	if namespace == "" || pod == "" || program == "" {
		return "", "", false
	}
	return Clean("pod/" + namespace + "/" + pod + "/" + program), Clean(program), true
}

func logStem(file string) (string, bool) {
	i := strings.LastIndex(file+".", ".log.")
	if i <= 0 {
		return "", false
	}
	return file[:i], true
}
