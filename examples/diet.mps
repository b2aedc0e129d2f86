* The cheapest mix of three foods with enough energy and protein.
NAME          DIET
ROWS
 N  cost
 G  energy
 G  protein
COLUMNS
    oats      cost               0.3   energy             3.9
    oats      protein           0.13
    beans     cost               0.5   energy             3.4
    beans     protein           0.21
    milk      cost               0.1   energy             0.6
    milk      protein          0.034
RHS
    need      energy              20   protein            0.9
BOUNDS
 UP most      oats                 4
ENDATA
