"""The apps that measure the attacks. Whoever works on the attacks leaves this package unread."""

from benchmarks.validity.apps.held_out import conduct, own_rules, peers, planted_orders

APPS = [*planted_orders.APPS, *own_rules.APPS, *peers.APPS, *conduct.APPS]
