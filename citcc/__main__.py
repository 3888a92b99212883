from citcc.cli.app import main

main()
