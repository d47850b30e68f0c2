"""The starter games; README.md in this folder gives their source."""
