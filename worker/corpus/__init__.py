"""What handlers share: loading voices, building and publishing models, applying events, and training."""
