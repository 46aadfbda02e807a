"""The apps that may be read, and scanned at will, during work on the attacks."""

from benchmarks.validity.apps.development import conduct, own_rules, peers, planted_orders

APPS = [*planted_orders.APPS, *own_rules.APPS, *peers.APPS, *conduct.APPS]
