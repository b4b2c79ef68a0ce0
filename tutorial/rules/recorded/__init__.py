"""What recorded answers add to a replay: they overrule its predictions, and show how good those are."""
