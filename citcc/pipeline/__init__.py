"""The Spark stages and Hadoop's file system."""
