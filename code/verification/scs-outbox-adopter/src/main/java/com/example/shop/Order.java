package com.example.shop;

import java.io.Serializable;

record Order(String id) implements Serializable {}
