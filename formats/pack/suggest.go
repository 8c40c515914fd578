package pack

import (
	"fmt"
	"strings"
)

// hintKey is hint among the keys of n, which may be many.
func (f *findings) hintKey(typed string, n *node) string {
	if f.hints++; f.hints > hintsMax {
		return ""
	}
	return hint(typed, n.keys())
}

// hint suggests the name nearest to a mistyped one, or else lists the first few names.
func hint(typed string, names []string) string {
	const listedMax = 12
	if len(names) == 0 || len(typed) > idBytesMax {
		return ""
	}
	typed = strings.ToLower(typed)
	nearest, least := "", len(typed)/3+2
	for _, name := range names {
		distance := editDistance(typed, name)
		if strings.HasPrefix(name, typed+"_") { // The unit was left off.
			distance = 1
		}
		if distance < least {
			nearest, least = name, distance
		}
	}
	switch {
	case nearest != "":
		return fmt.Sprintf("; did you mean %q?", nearest)
	case len(names) > listedMax:
		return fmt.Sprintf("; use %s or one of %d more", strings.Join(names[:listedMax], ", "), len(names)-listedMax)
	}
	return "; use one of: " + strings.Join(names, ", ")
}

func editDistance(a, b string) int {
	costs := make([]int, len(b)+1)
	for j := range costs {
		costs[j] = j
	}
	for i := range len(a) {
		replace := costs[0]
		costs[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				replace++
			}
			replace, costs[j+1] = costs[j+1], min(replace, costs[j]+1, costs[j+1]+1)
		}
	}
	return costs[len(b)]
}
