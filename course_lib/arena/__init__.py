"""Matches between bots, with honest statistics and a record of every game."""

from course_lib.arena.entries import bots_in
from course_lib.arena.matches import MatchInterrupted, RecordIncomplete, match, round_robin
from course_lib.arena.records import GameRecord, RecordFile, load_records
from course_lib.arena.results import Results
from course_lib.arena.statistics import ratings, score_interval

__all__ = [
    "GameRecord",
    "MatchInterrupted",
    "RecordFile",
    "RecordIncomplete",
    "Results",
    "bots_in",
    "load_records",
    "match",
    "ratings",
    "round_robin",
    "score_interval",
]
