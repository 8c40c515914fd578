package pipeline

import "testing"

// A stage that waited for a later one could wait for ever.
func TestStagesNeedOnlyEarlierOnes(t *testing.T) {
	for i, s := range stages {
		for _, need := range s.needs {
			if number := stageNumber(need); number < 0 || number >= i {
				t.Errorf("%s needs %q, which is not before it", s.name, need)
			}
		}
	}
}
