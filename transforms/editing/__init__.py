"""The edit engine: `edits` records changes against ast nodes, and `editor` applies them with libcst.

Rules reach it through `plan`, for one file, or `program_files`, where code moves.
"""
