from masguard.cli import main

main()
