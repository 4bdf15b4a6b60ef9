class Refusal(Exception):
    """A fault that Kindling finds, as opposed to one that the function raises: the problem, and the fix."""
