"""The files of Canvas and Moodle: their downloads, and their lists of students."""
