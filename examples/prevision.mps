* The least chance that a four-sided die with mean 3 shows 3 or 4.
NAME          PREVISION
ROWS
 N  HIGH
 E  TOTAL
 E  MEAN
COLUMNS
    P1        TOTAL     1              MEAN      1
    P2        TOTAL     1              MEAN      2
    P3        TOTAL     1              MEAN      3
    P3        HIGH      1
    P4        TOTAL     1              MEAN      4
    P4        HIGH      1
RHS
    RHS       TOTAL     1              MEAN      3
ENDATA
