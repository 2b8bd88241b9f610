package shell

import "k8s.io/utils/lru"

// remembered keeps a function's latest results, since every node is sent the same scripts round after round.
func remembered[T any](of func(string) (T, error)) func(string) (T, error) {
	const kept = 2000
	cache := lru.New(kept)
	return func(text string) (T, error) {
		if known, ok := cache.Get(text); ok {
			return known.(T), nil
		}
		result, err := of(text)
		if err == nil {
			cache.Add(text, result)
		}
		return result, err
	}
}
