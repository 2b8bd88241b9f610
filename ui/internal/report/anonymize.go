package report

import (
	"reflect"
	"slices"
)

// ownWords are the fields that hold only kbtui's and its rules' own words. Scripts
// compare them, so they stay as they are even if a machine is called "network".
var ownWords = []string{
	"Rule", "Fix", "ID", "Task", "ExplainedBy", "References", "Stage", "Progress", "Role",
	"Status", "Severity", "Confidence", "Answer", "Outcome", "Kind",
}

// anonymize passes every other text in a document through alias. It goes by
// reflection so that a field which is added later cannot be forgotten.
func anonymize(v reflect.Value, alias func(string) string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(alias(v.String()))
	case reflect.Slice:
		for i := range v.Len() {
			anonymize(v.Index(i), alias)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !slices.Contains(ownWords, field.Name) {
				anonymize(value, alias)
			}
		}
	}
}
