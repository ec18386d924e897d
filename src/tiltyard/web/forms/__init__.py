"""From a form's boxes to typed values, and back."""
