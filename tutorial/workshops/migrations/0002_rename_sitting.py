"""The column keeps its name, so this runs no SQL."""

from django.db import migrations, models

FIELD = models.OneToOneField("learning.learnergroup", models.CASCADE, related_name="room", db_column="sitting_id")
RENAMES = [migrations.RenameField("room", "sitting", "group"), migrations.AlterField("room", "group", FIELD)]


class Migration(migrations.Migration):
    dependencies = [("learning", "0005_rename_sitting"), ("workshops", "0001_initial")]

    operations = [migrations.SeparateDatabaseAndState(state_operations=RENAMES)]
