"""What every layer needs: errors, files, geometry and notation. It knows nothing of cases."""
