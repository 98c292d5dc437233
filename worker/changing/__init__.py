"""The jobs that change a corpus at an admin's word. Each builds aside, and publishes in one step."""
