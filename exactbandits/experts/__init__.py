"""Policy sets of Eldowa et al.: their indices, regret bounds and named families."""
