from pagetrail.cli import main

main()
