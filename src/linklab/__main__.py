from linklab.cli import main

main()
