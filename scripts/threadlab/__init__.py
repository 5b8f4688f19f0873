"""The Python behind Threadlab's scripts. It runs lessons and reads their JSON."""
