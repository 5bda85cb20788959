from linkminer.cli import main

main()
