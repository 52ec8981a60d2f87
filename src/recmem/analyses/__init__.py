"""The analyses of a study, a folder each. docs/architecture.md says how to add one."""
