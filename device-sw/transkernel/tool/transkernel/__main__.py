from transkernel.command import main

main()
