"""What all terminal output shares: streams, layout, diagrams and progress."""
