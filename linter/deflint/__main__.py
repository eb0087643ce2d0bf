from deflint.cli import main

main()
