"""Only the names in Python change. Tables and columns keep theirs, so this runs no SQL."""

from django.db import migrations, models

GROUP, COLUMN = "learning.learnergroup", "sitting_id"
RENAMES = [
    migrations.RenameModel("Sitting", "LearnerGroup"),
    migrations.AlterModelTable("learnergroup", "learning_sitting"),
    migrations.RemoveConstraint("enrolment", "enrolled_once"),
    migrations.RemoveIndex("attempt", "attempts_of_a_sitting"),
    migrations.RenameField("enrolment", "sitting", "group"),
    migrations.RenameField("attempt", "sitting", "group"),
    migrations.AlterField(
        "enrolment", "group", models.ForeignKey(GROUP, models.CASCADE, related_name="enrolments", db_column=COLUMN)
    ),
    migrations.AlterField(
        "attempt",
        "group",
        models.ForeignKey(GROUP, models.SET_NULL, null=True, related_name="attempts", db_index=False, db_column=COLUMN),
    ),
    migrations.AddConstraint("enrolment", models.UniqueConstraint(fields=["learner", "group"], name="enrolled_once")),
    migrations.AddIndex(
        "attempt",
        models.Index(
            fields=["group", "item", "round"], name="attempts_of_a_sitting", condition=models.Q(group__isnull=False)
        ),
    ),
]


class Migration(migrations.Migration):
    # The other two apps point to the model by its old name.
    dependencies = [("learning", "0004_drop_shares_earlier"), ("teams", "0001_initial"), ("workshops", "0001_initial")]

    operations = [migrations.SeparateDatabaseAndState(state_operations=RENAMES)]
