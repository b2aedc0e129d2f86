"""The statements of Eldowa et al., Information-Theoretic Regret Bounds for Bandits with Fixed Expert Advice."""
