"""Answers as learners write them, and what a check should say of them."""

from course_lib.checks import check


def writer(**given):
    """Makes functions from text, in a notebook that has the names `given`."""

    def written(source, *edits):
        """The function `f` of `source`, after replacing each old text with the one after it."""
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in source
            source = source.replace(old, new)
        names = given | {"__name__": "__main__"}
        exec(compile(source, "<cell>", "exec"), names)
        return names["f"]

    return written


def assert_verdict(task, answer, words):
    """It passes if there are no `words`, and otherwise they are in its broken rule or its label."""
    report = check(task, answer)
    if words is None:
        assert report.passed and not report.library, report
    else:
        assert not report.passed and words in f"{report.rule} {report.mistake}", report
