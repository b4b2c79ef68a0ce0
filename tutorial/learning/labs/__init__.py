"""Labs on a page: the screen, the exchange behind Run, and the learner's record of them. `tutorial.labs` grades."""
