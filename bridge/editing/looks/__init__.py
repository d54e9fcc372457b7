"""What the steps about looks, rules and printing do."""
