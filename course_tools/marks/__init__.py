"""From a class's verdicts to its marks, its feedback and the instructor's page."""
