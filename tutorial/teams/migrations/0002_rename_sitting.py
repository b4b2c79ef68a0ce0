"""The column keeps its name, so this runs no SQL."""

from django.db import migrations, models

FIELD = models.OneToOneField("learning.learnergroup", models.CASCADE, related_name="cohort", db_column="sitting_id")
RENAMES = [migrations.RenameField("cohort", "sitting", "group"), migrations.AlterField("cohort", "group", FIELD)]


class Migration(migrations.Migration):
    dependencies = [("learning", "0005_rename_sitting"), ("teams", "0001_initial")]

    operations = [migrations.SeparateDatabaseAndState(state_operations=RENAMES)]
