packs:
	monitors: [*x
---
