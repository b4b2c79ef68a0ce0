"""A learner's own record: their page, their private link, and export, import and deletion."""
