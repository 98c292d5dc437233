"""What scripts, plays and transcripts have in common: labels, turns, speakers and stage directions."""
