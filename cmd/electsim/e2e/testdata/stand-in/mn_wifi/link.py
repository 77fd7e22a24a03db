adhoc = "adhoc"
wmediumd = "wmediumd"
