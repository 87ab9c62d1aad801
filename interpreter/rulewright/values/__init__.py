"""What a value is: how a game holds it, and how it is ordered, shown and exported."""
