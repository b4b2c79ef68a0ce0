"""What the sandbox sends beside its draft."""

from django import forms

from tutorial.sandbox.exports import FORMATS


class SendForm(forms.Form):
    think = forms.BooleanField(required=False)
    call = forms.BooleanField(required=False)


class ExportForm(forms.Form):
    format = forms.ChoiceField(required=False, choices={name: name for name in FORMATS})
    strict = forms.NullBooleanField()


class ShareForm(forms.Form):
    text = forms.NullBooleanField()  # unlike a checkbox, it takes no stray value for a yes
