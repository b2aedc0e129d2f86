"""The statements of Kosoy, Imprecise Multi-Armed Bandits, by topic."""
