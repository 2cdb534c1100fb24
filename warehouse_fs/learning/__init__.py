"""What the methods that fit models on a sample share: the sample, the trees, and held-out skill."""
